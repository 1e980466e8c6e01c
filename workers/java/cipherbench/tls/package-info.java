/** TLS handshakes, on the JDK's JSSE. */
package cipherbench.tls;
