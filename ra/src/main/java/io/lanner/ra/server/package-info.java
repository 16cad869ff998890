/** What the adapter knows of particular application servers. For the resource adapter, not for applications. */
@NullMarked
package io.lanner.ra.server;

import org.jspecify.annotations.NullMarked;
