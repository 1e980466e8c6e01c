/** The messages of docs/protocol.md. */
package cipherbench.protocol;
