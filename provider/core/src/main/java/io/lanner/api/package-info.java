/**
 * Message queuing in MSMQ's terms. Start from {@code io.lanner.Lanner.connect}, or inside an application server from a
 * {@link io.lanner.api.QueueManagerFactory}. The queues and messages are the same that Jakarta Messaging sees.
 *
 * <p>Every failure is a {@link io.lanner.api.MessageQueueException}, with MSMQ's name for it.
 */
@NullMarked
package io.lanner.api;

import org.jspecify.annotations.NullMarked;
