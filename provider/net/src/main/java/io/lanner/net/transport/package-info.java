/** Event loops, sockets and TLS on Netty, for every protocol. */
@NullMarked
package io.lanner.net.transport;

import org.jspecify.annotations.NullMarked;
