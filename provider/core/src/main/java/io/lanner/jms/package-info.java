/** Where Jakarta Messaging starts. Applications need no class of Lanner's but {@link io.lanner.jms.LannerConnectionFactory}. */
@NullMarked
package io.lanner.jms;

import org.jspecify.annotations.NullMarked;
