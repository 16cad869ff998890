/** The messages, destinations and exceptions of Jakarta Messaging, and how they map to the queue manager's. Not for applications. */
@NullMarked
package io.lanner.jms.message;

import org.jspecify.annotations.NullMarked;
