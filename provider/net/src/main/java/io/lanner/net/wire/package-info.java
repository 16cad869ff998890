/**
 * The native protocol's frames, operations and codecs, which both ends of a connection share. docs/protocol.md
 * describes them.
 */
@NullMarked
package io.lanner.net.wire;

import org.jspecify.annotations.NullMarked;
