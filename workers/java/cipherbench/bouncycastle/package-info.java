/** What only Bouncy Castle's own classes reach. It is compiled only where their jar is given. */
package cipherbench.bouncycastle;
