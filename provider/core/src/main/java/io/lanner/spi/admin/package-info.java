/** What an administrator asks of a queue manager, and what the answers hold. Not for applications. */
@NullMarked
package io.lanner.spi.admin;

import org.jspecify.annotations.NullMarked;
