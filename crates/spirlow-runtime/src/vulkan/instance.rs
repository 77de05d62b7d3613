//! The Vulkan loader and instance, and the validation layer's complaints.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};

use ash::ext::debug_utils;
use ash::vk;

use super::{failed, no_driver};
use crate::error::{ErrorKind, Result};

/// The newest Vulkan that we know how to use. A device may have less.
pub const API_VERSION: u32 = vk::make_api_version(0, 1, 4, 0);
const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

thread_local! {
    /// The layer reports on the thread that made the faulty call, so threads do not take each other's blame.
    static COMPLAINTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub struct Instance {
    pub vk: ash::Instance,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Keeps the loader's library mapped.
    _entry: ash::Entry,
}

impl Instance {
    pub fn new(validate: bool) -> Result<Self> {
        // SAFETY: this runs the initializers of the system's Vulkan loader, which we trust as we do the driver.
        let entry = unsafe { ash::Entry::load() }.map_err(|_| no_driver("the loader is missing"))?;
        // SAFETY: the loader is alive.
        let extensions = unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
        let portability = ash::khr::portability_enumeration::NAME;
        let portable = extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(portability));

        let (mut layers, mut extensions, mut flags) = (Vec::new(), Vec::new(), vk::InstanceCreateFlags::empty());
        if validate {
            layers.push(VALIDATION_LAYER.as_ptr());
            extensions.push(debug_utils::NAME.as_ptr());
        }
        // Drivers over other APIs, such as MoltenVK, are listed only on request.
        if portable {
            extensions.push(portability.as_ptr());
            flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }
        let application = vk::ApplicationInfo::default().application_name(c"spirlow").api_version(API_VERSION);
        let info = vk::InstanceCreateInfo::default()
            .flags(flags)
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions);
        // SAFETY: all that `info` points at outlives the call.
        let vk = unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT => ErrorKind::Unavailable
                .error("the Vulkan validation layer was not found; install it (vulkan-validationlayers)"),
            error => no_driver(format_args!("{error:?}")),
        })?;

        let utilities = validate.then(|| debug_utils::Instance::new(&entry, &vk));
        let mut instance = Self { vk, messenger: None, _entry: entry };
        if let Some(utilities) = utilities {
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
                .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
                .pfn_user_callback(Some(complain));
            // SAFETY: the extension is enabled, and the callback uses no user data.
            let messenger = unsafe { utilities.create_debug_utils_messenger(&info, None) }
                .map_err(failed("vkCreateDebugUtilsMessengerEXT"))?;
            instance.messenger = Some((utilities, messenger));
        }
        Ok(instance)
    }

    /// `outcome`, unless the validation layer has complained on this thread since the last call.
    pub fn unless_complained<T>(&self, outcome: Result<T>) -> Result<T> {
        match COMPLAINTS.take() {
            complaints if complaints.is_empty() => outcome,
            complaints => Err(ErrorKind::Validation.error(format!("Validation Error: {}", complaints.join("\n")))),
        }
    }
}

unsafe extern "system" fn complain(
    _severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _user: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data whose message is null or ends in a zero.
    let message = unsafe { data.as_ref().and_then(|data| data.message_as_c_str()) };
    let message = message.unwrap_or_default().to_string_lossy().into_owned();
    // A thread that is ending has nobody left to tell.
    COMPLAINTS.try_with(|complaints| complaints.borrow_mut().push(message)).ok();
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every device holds the instance in an `Arc`, so none is left.
        unsafe {
            if let Some((utilities, messenger)) = &self.messenger {
                utilities.destroy_debug_utils_messenger(*messenger, None);
            }
            self.vk.destroy_instance(None);
        }
    }
}
