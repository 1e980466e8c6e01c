// Prints the nanoseconds of one password hash, whose call is the argument.
"use strict";

const crypto = require("node:crypto");

const hash = new Function("crypto", "password", "salt", `return ${process.argv[2]}`);
const salt = crypto.randomBytes(16);
const start = process.hrtime.bigint();
hash(crypto, "hunter2", salt);
console.log(String(process.hrtime.bigint() - start));
