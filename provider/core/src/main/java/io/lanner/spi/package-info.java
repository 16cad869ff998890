/**
 * What stands between a queue manager and all that uses it: interfaces, and the plain data that crosses them. This package has
 * the errors that its parts share. Not for applications.
 */
@NullMarked
package io.lanner.spi;

import org.jspecify.annotations.NullMarked;
