//! Union and find.

/// Each set goes by its lowest member.
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub fn join(&mut self, members: [u32; 2]) {
        let [a, b] = members.map(|member| self.find(member));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
