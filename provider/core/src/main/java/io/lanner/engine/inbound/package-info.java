/** Takes what other machines send, each message once, whatever protocol has carried it. */
@NullMarked
package io.lanner.engine.inbound;

import org.jspecify.annotations.NullMarked;
