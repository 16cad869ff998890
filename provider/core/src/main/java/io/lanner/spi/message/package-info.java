/** A message as it is stored and sent, and the encoding of its values. Not for applications. */
@NullMarked
package io.lanner.spi.message;

import org.jspecify.annotations.NullMarked;
