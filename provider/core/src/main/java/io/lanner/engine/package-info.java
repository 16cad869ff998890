/**
 * The queue manager's rules: order, claims, transactions, retries and expiry. It knows no files, sockets or
 * Jakarta types; its log and its clock are passed in. Unless a class says otherwise, the engine's one {@code Guard}
 * owns its state. Not for applications.
 */
@NullMarked
package io.lanner.engine;

import org.jspecify.annotations.NullMarked;
