/**
 * Jakarta Messaging and XA over the port. Applications start from {@link io.lanner.jms.LannerConnectionFactory}, and
 * need no other class here.
 */
@NullMarked
package io.lanner.jms;

import org.jspecify.annotations.NullMarked;
