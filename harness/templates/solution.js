"use strict";

const tokens = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
let taken = 0;
const next = () => tokens[taken++];

const n = Number(next());
console.log(n);
