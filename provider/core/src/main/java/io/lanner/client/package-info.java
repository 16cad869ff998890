/** The MSMQ-style API over the port. Not for applications. */
@NullMarked
package io.lanner.client;

import org.jspecify.annotations.NullMarked;
