/** The MSMQ-style API over a session with the queue manager. Not for applications. */
@NullMarked
package io.lanner.client;

import org.jspecify.annotations.NullMarked;
