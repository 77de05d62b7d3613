//! Launches kernels compiled by Spirlow on Vulkan or OpenCL.
