/** Where the MSMQ-style API starts. Jakarta Messaging starts at {@code io.lanner.jms.LannerConnectionFactory}. */
@NullMarked
package io.lanner;

import org.jspecify.annotations.NullMarked;
