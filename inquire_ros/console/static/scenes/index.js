// Each scene exports words(world) and draw(world, view), and one way for a person to act:
//   pick(world, original, choose)                    choose a candidate's row (null passes), or
//   edit(world, original, draft, change, preview)    make a trajectory.
// `original` is the robot's attempt in a correction, and null in a demonstration.

import * as cards from "./cards.js";
import * as gridworld from "./gridworld.js";
import * as lander from "./lander.js";
import * as linear_system from "./linear_system.js";
import * as onion from "./onion.js";
import * as parameters from "./parameters.js";
import * as pizza from "./pizza.js";

export const SCENES = { cards, gridworld, lander, linear_system, onion, parameters, pizza };
