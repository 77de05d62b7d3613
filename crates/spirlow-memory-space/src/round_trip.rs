//! A check that the two directions of a map agree, for its author's tests.

use std::fmt;

use crate::{MemorySpace, MemorySpaceMap, storage_classes};

/// Where the two directions of a map disagree.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct RoundTripError(String);

impl fmt::Display for RoundTripError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RoundTripError {}

/// Checks that each of `spaces` has a class that leads back to that very space, and that for every storage class,
/// the space that the map gives leads to that class again.
pub fn check_round_trip(map: &dyn MemorySpaceMap, spaces: &[MemorySpace]) -> Result<(), RoundTripError> {
    let fail = |problem: String| Err(RoundTripError(format!("in the {} map, {problem}", map.name())));
    for space in spaces {
        let Some(class) = map.storage_class(space) else { return fail(format!("{space} has no storage class")) };
        match map.memory_space(class) {
            Some(back) if back == *space => {}
            Some(back) => return fail(format!("{space} maps to {class:?}, which maps back to {back}")),
            None => return fail(format!("{space} maps to {class:?}, which maps back to nothing")),
        }
    }
    for class in storage_classes() {
        let Some(space) = map.memory_space(class) else { continue };
        match map.storage_class(&space) {
            Some(again) if again == class => {}
            Some(again) => return fail(format!("{class:?} maps back to {space}, which maps to {again:?}")),
            None => return fail(format!("{class:?} maps back to {space}, which has no storage class")),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use spirv::StorageClass;

    use super::*;

    #[test]
    fn a_closure_has_no_way_back() {
        let error = check_round_trip(&|_: &MemorySpace| Some(StorageClass::Private), &[MemorySpace::Number(9)]);
        assert_eq!(error.unwrap_err().to_string(), "in the custom map, 9 maps to Private, which maps back to nothing");
    }

    #[test]
    fn a_wrong_way_back_is_found_without_being_listed() {
        struct Crossed;
        impl MemorySpaceMap for Crossed {
            fn storage_class(&self, _: &MemorySpace) -> Option<StorageClass> {
                Some(StorageClass::Private)
            }
            fn memory_space(&self, class: StorageClass) -> Option<MemorySpace> {
                (class == StorageClass::Uniform).then_some(MemorySpace::Number(1))
            }
        }
        let error = check_round_trip(&Crossed, &[]).unwrap_err();
        assert_eq!(error.to_string(), "in the custom map, Uniform maps back to 1, which maps to Private");
    }
}
