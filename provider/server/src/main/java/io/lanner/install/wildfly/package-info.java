/** Sets up a standalone WildFly. It reads the server's files, and leaves changes to {@code jboss-cli}. */
@NullMarked
package io.lanner.install.wildfly;

import org.jspecify.annotations.NullMarked;
