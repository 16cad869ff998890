/** Installs Lanner in an application server, takes it out again, and checks a server that has it. */
@NullMarked
package io.lanner.install;

import org.jspecify.annotations.NullMarked;
