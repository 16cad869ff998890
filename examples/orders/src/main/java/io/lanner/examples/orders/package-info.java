/** An order service: an HTTP resource queues each order, and a message-driven bean books it in the server's database. */
@NullMarked
package io.lanner.examples.orders;

import org.jspecify.annotations.NullMarked;
