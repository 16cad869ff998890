/** What the rest of Lanner needs of the network, which {@code lanner-net} provides. Not for applications. */
@NullMarked
package io.lanner.network;

import org.jspecify.annotations.NullMarked;
