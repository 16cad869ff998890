/** How messages pass between queue managers, whatever protocol carries them. Not for applications. */
@NullMarked
package io.lanner.spi.transfer;

import org.jspecify.annotations.NullMarked;
