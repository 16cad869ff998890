/** Makes one connection to a queue manager, and calls over it. A peer needs no more. */
@NullMarked
package io.lanner.net.dial;

import org.jspecify.annotations.NullMarked;
