/** What a wire protocol implements in order to be found and started. Not for applications. */
@NullMarked
package io.lanner.protocol;

import org.jspecify.annotations.NullMarked;
