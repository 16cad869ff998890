/** Turns a URL into sessions with a queue manager, and joins those to transactions, for both APIs. Not for applications. */
@NullMarked
package io.lanner.connect;

import org.jspecify.annotations.NullMarked;
