/** MSMQ's HTTP transport, SRMP, as a transfer protocol. */
@NullMarked
package io.lanner.srmp;

import org.jspecify.annotations.NullMarked;
