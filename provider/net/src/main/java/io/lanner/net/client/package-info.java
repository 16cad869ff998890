/** Sessions that outlast their connections: reconnection, exactly-once requests, send credit and prefetch. */
@NullMarked
package io.lanner.net.client;

import org.jspecify.annotations.NullMarked;
