/** The algorithms that the JCA's standard interfaces reach, in the JDK or in any provider. */
package cipherbench.jca;
