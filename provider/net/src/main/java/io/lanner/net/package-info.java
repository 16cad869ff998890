/** Plugs the native protocol in, as docs/protocol.md describes it. Nothing here or below is for applications. */
@NullMarked
package io.lanner.net;

import org.jspecify.annotations.NullMarked;
