/** Reads and writes what SRMP puts in an HTTP request: a SOAP envelope and a body, in MIME. */
@NullMarked
package io.lanner.srmp.format;

import org.jspecify.annotations.NullMarked;
