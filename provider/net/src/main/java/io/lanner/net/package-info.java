/** The port over TCP, as docs/protocol.md describes it: the listener, and the clients that call it. Not for applications. */
@NullMarked
package io.lanner.net;

import org.jspecify.annotations.NullMarked;
