/** Sets up WildFly or Payara for Lanner, and checks one. It reads their files, and leaves changes to their tools. */
@NullMarked
package io.lanner.install;

import org.jspecify.annotations.NullMarked;
