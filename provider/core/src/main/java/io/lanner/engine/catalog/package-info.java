/** What names mean: this manager's queues and topics, other machines, and the routes to those. */
@NullMarked
package io.lanner.engine.catalog;

import org.jspecify.annotations.NullMarked;
