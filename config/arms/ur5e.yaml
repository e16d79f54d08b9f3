# Universal Robots UR5e on ur_robot_driver. Limits are in rad, rad/s and rad/s^2, rounded inwards.
# Positions and velocities: ur_description, config/ur5e/joint_limits.yaml.
# Accelerations: ur_moveit_config, config/joint_limits.yaml.
joints:
  shoulder_pan_joint: {lower: -6.2831, upper: 6.2831, velocity: 3.1415, acceleration: 5.0}
  shoulder_lift_joint: {lower: -6.2831, upper: 6.2831, velocity: 3.1415, acceleration: 5.0}
  elbow_joint: {lower: -3.1415, upper: 3.1415, velocity: 3.1415, acceleration: 5.0}
  wrist_1_joint: {lower: -6.2831, upper: 6.2831, velocity: 3.1415, acceleration: 5.0}
  wrist_2_joint: {lower: -6.2831, upper: 6.2831, velocity: 3.1415, acceleration: 5.0}
  wrist_3_joint: {lower: -6.2831, upper: 6.2831, velocity: 3.1415, acceleration: 5.0}
joint_states: joint_states
# From Lyrical on, the driver's controller is joint_trajectory_controller.
controller: {name: scaled_joint_trajectory_controller, interface: action}
# The UR5e comes without a gripper. This is a Robotiq 2F-85 on ros2_robotiq_gripper, whose joint
# counts radians towards closed. On Humble its interface is gripper_command.
gripper:
  interface: parallel_gripper_command
  name: robotiq_gripper_controller
  action: gripper_cmd
  joint: robotiq_85_left_knuckle_joint
  open: 0.0
  closed: 0.7929
  effort: 20.0
  seconds: 1.5
speed: 0.1
