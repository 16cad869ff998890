/** What a queue manager stores, in a form that depends on no store. Not for applications. */
@NullMarked
package io.lanner.spi.export;

import org.jspecify.annotations.NullMarked;
