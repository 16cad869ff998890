/**
 * The queue manager's rules: order, claims, transactions, retries and expiry. It knows no files, sockets, protocols or Jakarta types;
 * its log, its clock, its random ids and its transports are passed in. This package puts the parts below it together, and none of those
 * knows it. Unless a class says otherwise, the engine's one lock guards its state. Not for applications.
 */
@NullMarked
package io.lanner.engine;

import org.jspecify.annotations.NullMarked;
