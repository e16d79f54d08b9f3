# Franka Research 3 on franka_ros2. Limits are in rad, rad/s and rad/s^2.
# Positions and velocities: franka_description, robots/fr3/joint_limits.yaml.
# Accelerations: libfranka, include/franka/rate_limiting.h.
# The robot also lowers its velocity limits near each joint's ends, which this file cannot express.
joints:
  fr3_joint1: {lower: -2.7437, upper: 2.7437, velocity: 2.62, acceleration: 9.999}
  fr3_joint2: {lower: -1.7837, upper: 1.7837, velocity: 2.62, acceleration: 9.999}
  fr3_joint3: {lower: -2.9007, upper: 2.9007, velocity: 2.62, acceleration: 9.999}
  fr3_joint4: {lower: -3.0421, upper: -0.1518, velocity: 2.62, acceleration: 9.999}
  fr3_joint5: {lower: -2.8065, upper: 2.8065, velocity: 5.26, acceleration: 9.999}
  fr3_joint6: {lower: 0.5445, upper: 4.5169, velocity: 4.18, acceleration: 9.999}
  fr3_joint7: {lower: -3.0159, upper: 3.0159, velocity: 5.26, acceleration: 9.999}
# Franka's launch files merge this topic from two others. To read the driver's own, put
# franka/joint_states here and `joint_states: franka_gripper/joint_states` under gripper.
joint_states: joint_states
controller: {name: fr3_arm_controller, interface: action}
# The Franka Hand, in metres for one finger. It aborts a goal wider than its homed width, so `open`
# is just under 0.04. It also aborts a grasp that ends over default_grasp_epsilon.outer from the
# goal: set that parameter of franka_gripper to 0.08.
gripper:
  interface: gripper_command
  name: franka_gripper
  action: gripper_action
  joint: fr3_finger_joint1
  open: 0.0395
  closed: 0.0
  effort: 20.0
  seconds: 1.2
speed: 0.1
