/** Store and forward: outgoing queues, the bridges that empty them a batch at a time, and the links to peers. */
@NullMarked
package io.lanner.engine.outbound;

import org.jspecify.annotations.NullMarked;
