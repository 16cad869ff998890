/** The one port to a queue manager, and the plain data that crosses it. Not for applications. */
@NullMarked
package io.lanner.spi;

import org.jspecify.annotations.NullMarked;
