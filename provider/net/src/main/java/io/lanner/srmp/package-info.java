/** What MSMQ's HTTP transport (SRMP, specified in MC-MQSRM) puts in a request, read and written. It knows no sockets. */
@NullMarked
package io.lanner.srmp;

import org.jspecify.annotations.NullMarked;
