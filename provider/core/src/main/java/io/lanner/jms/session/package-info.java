/** The classic API of Jakarta Messaging: connections, sessions, producers and consumers. Not for applications. */
@NullMarked
package io.lanner.jms.session;

import org.jspecify.annotations.NullMarked;
