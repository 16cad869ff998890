/** Listens for the native protocol, logs clients in and serves their calls. */
@NullMarked
package io.lanner.net.server;

import org.jspecify.annotations.NullMarked;
