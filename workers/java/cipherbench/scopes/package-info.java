/** Times an algorithm of any library, with as much on the clock as the scope asks. */
package cipherbench.scopes;
