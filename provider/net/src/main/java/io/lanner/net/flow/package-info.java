/** What a client keeps count of on its link: how far it may run ahead, what is unconfirmed, and how long the other end has been silent. */
@NullMarked
package io.lanner.net.flow;

import org.jspecify.annotations.NullMarked;
