/** Sets up a Payara domain. */
@NullMarked
package io.lanner.install.payara;

import org.jspecify.annotations.NullMarked;
