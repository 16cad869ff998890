/** A client's session with a queue manager, embedded or remote. Not for applications. */
@NullMarked
package io.lanner.spi.session;

import org.jspecify.annotations.NullMarked;
